; Installs for the current user, with no administrator. windows/__init__.py gives the defines.

Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor lzma ; Not solid, which would limit the unpacked size to 2 GB as well.

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include x64.nsh

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\DEGDesk"
!define CLASSES "Software\Classes"
!define PROJECT "DEGDesk.Project"

Name "DEG Desk"
OutFile "${PRODUCT}"
InstallDir "$LOCALAPPDATA\Programs\DEG Desk"
BrandingText "DEG Desk ${VERSION}"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\deg-desk.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "DEG Desk will be removed. Your projects, settings and models are kept."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program cannot be opened for writing.
!macro WaitUntilClosed PROGRAM
  ${DoWhile} ${FileExists} "$INSTDIR\${PROGRAM}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL "Close DEG Desk, then choose Retry." /SD IDCANCEL IDCANCEL`
      Abort "DEG Desk is still running."
    ${EndIf}
  ${Loop}
!macroend

; Only what the installer put there, in case the folder holds something else.
!macro RemoveProgram
  !insertmacro WaitUntilClosed deg-desk.exe
  !insertmacro WaitUntilClosed deg.exe
  ${If} ${FileExists} "$INSTDIR\deg-desk.exe"
    RMDir /r "$INSTDIR\_internal"
  ${EndIf}
  Delete "$INSTDIR\deg-desk.exe"
  Delete "$INSTDIR\deg.exe"
  Delete "$INSTDIR\NOTICES.txt"
!macroend

Function .onInit
  ${IfNot} ${RunningX64}
    MessageBox MB_ICONSTOP "DEG Desk needs 64-bit Windows." /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Section
  !insertmacro RemoveProgram ; An older release's modules must not mix with these.
  SetOutPath "$INSTDIR"
  File /r "${FILES}"
  File "${NOTICES}"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\DEG Desk.lnk" "$INSTDIR\deg-desk.exe"

  WriteRegStr HKCU "${CLASSES}\.deg" "" "${PROJECT}"
  WriteRegStr HKCU "${CLASSES}\${PROJECT}" "" "DEG Desk project"
  WriteRegStr HKCU "${CLASSES}\${PROJECT}\DefaultIcon" "" "$INSTDIR\deg-desk.exe,0"
  WriteRegStr HKCU "${CLASSES}\${PROJECT}\shell\open\command" "" '"$INSTDIR\deg-desk.exe" "%1"'
  ${RefreshShellIcons}

  WriteRegStr HKCU "${ENTRY}" DisplayName "DEG Desk"
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\deg-desk.exe,0"
  WriteRegStr HKCU "${ENTRY}" Publisher "${PUBLISHER}"
  WriteRegStr HKCU "${ENTRY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${ENTRY}" EstimatedSize $0
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\DEG Desk.lnk"

  ReadRegStr $0 HKCU "${CLASSES}\.deg" ""
  ${If} $0 == "${PROJECT}"
    DeleteRegKey HKCU "${CLASSES}\.deg"
  ${EndIf}
  DeleteRegKey HKCU "${CLASSES}\${PROJECT}"
  DeleteRegKey HKCU "${ENTRY}"
  ${RefreshShellIcons}
SectionEnd
