<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-deg-project">
    <comment>DEG Desk project</comment>
    <icon name="deg-desk"/>
    <glob pattern="*.deg"/>
    <magic priority="70">
      <match type="string" offset="0" value="SQLite format 3">
        <match type="string" offset="68" value="DEGp"/>
      </match>
    </magic>
  </mime-type>
</mime-info>
