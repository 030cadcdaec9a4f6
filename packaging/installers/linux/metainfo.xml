<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>$id</id>
  <name>DEG Desk</name>
  <summary>Fill a form from a document, and see the evidence</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <description>
    <p>
      Paste or open a document, describe what you want, and a model on your computer fills it in.
      Every value is highlighted in the text beside its confidence. Nothing leaves your machine.
    </p>
    <p>It opens PDFs, scans, Word, Excel, mail, HTML and text, and exports to Excel, CSV and JSON.</p>
  </description>
  <launchable type="desktop-id">deg-desk.desktop</launchable>
  $homepage
  <provides>
    <binary>deg-desk</binary>
    <binary>deg</binary>
    <mediatype>application/x-deg-project</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="$version" date="$date"/>
  </releases>
</component>
