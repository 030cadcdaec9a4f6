# Builds every installer, installs it and runs its self-test. A tag also drafts a release.
# docs/contributing.md lists the secrets for signing; without them the installers are unsigned.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  HOMEPAGE: ${{ github.server_url }}/${{ github.repository }}/releases

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        flags: ["", --cuda, --with-models]
    steps:
      - uses: actions/checkout@v6
      - name: Make room
        run: sudo rm -rf /usr/share/dotnet /usr/local/lib/android /opt/ghc
      - name: Build in Debian 12, whose C library is older than the runner's
        env:
          FLAGS: ${{ matrix.flags }}
        run: |
          docker run --rm --interactive --volume "$PWD:/src" --env HOMEPAGE --env FLAGS \
            python:3.11-slim-bookworm bash -e <<'END'
          apt-get update
          apt-get install -y --no-install-recommends binutils zstd fonts-dejavu-core libdbus-1-3 \
            libegl1 libfontconfig1 libgl1 libglib2.0-0 libwayland-cursor0 libwayland-egl1 \
            libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0 </dev/null
          PIP_NO_CACHE_DIR=1 python /src/packaging/build.py --homepage "$HOMEPAGE" --work /build $FLAGS
          END
      - name: Install, test and remove in the oldest systems that it is for
        run: |
          for system in debian:12 ubuntu:22.04; do
            docker run --rm --volume "$PWD:/src:ro" "$system" \
              bash -c '/src/packaging/installers/linux/check-deb.sh /src/dist/*.deb'
          done
      - uses: actions/upload-artifact@v7
        with:
          name: linux${{ matrix.flags }}
          path: dist/*
          compression-level: 0

  windows:
    runs-on: windows-2025
    strategy:
      fail-fast: false
      matrix:
        flags: ["", --cuda, --with-models]
    env:
      HAS_CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE != '' }}
      DEG_TIMESTAMP_URL: ${{ vars.WINDOWS_TIMESTAMP_URL }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install NSIS
        shell: pwsh
        run: |
          choco install nsis --yes --no-progress
          "${env:ProgramFiles(x86)}\NSIS" >> $env:GITHUB_PATH
      - name: Import the certificate
        if: env.HAS_CERTIFICATE == 'true'
        shell: pwsh
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          $file = "$env:RUNNER_TEMP\signing.pfx"
          [IO.File]::WriteAllBytes($file, [Convert]::FromBase64String($env:CERTIFICATE))
          $password = ConvertTo-SecureString $env:PASSWORD -AsPlainText -Force
          $imported = Import-PfxCertificate $file Cert:\CurrentUser\My -Password $password
          Remove-Item $file
          "DEG_SIGN_IDENTITY=$(@($imported)[0].Thumbprint)" >> $env:GITHUB_ENV
          $tools = Get-Item "${env:ProgramFiles(x86)}\Windows Kits\10\bin\*\x64\signtool.exe"
          @($tools)[-1].DirectoryName >> $env:GITHUB_PATH
      - name: Build
        run: python packaging/build.py --homepage "$HOMEPAGE" ${{ matrix.flags }}
      - name: Install, test and remove
        shell: pwsh
        run: |
          function Invoke-Program($program, $arguments) {
            $process = Start-Process $program $arguments -Wait -PassThru
            if ($process.ExitCode) { throw "$program $arguments exited with $($process.ExitCode)" }
          }
          $folder = "$env:LOCALAPPDATA\Programs\DEG Desk"
          Invoke-Program (Get-Item dist\*.exe).FullName /S
          Invoke-Program "$folder\deg.exe" "models download"
          Invoke-Program "$folder\deg-desk.exe" "--self-test"
          Invoke-Program "$folder\uninstall.exe" /S
          if (Test-Path $folder) { throw "Removal left $folder" }
      - uses: actions/upload-artifact@v7
        with:
          name: windows${{ matrix.flags }}
          path: dist/*
          compression-level: 0

  macos:
    runs-on: macos-15 # Apple Silicon
    strategy:
      fail-fast: false
      matrix:
        flags: ["", --with-models]
    env:
      HAS_CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE != '' }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Import the certificate
        if: env.HAS_CERTIFICATE == 'true'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
          APPLE_APP_PASSWORD: ${{ secrets.APPLE_APP_PASSWORD }}
        run: |
          keychain=$RUNNER_TEMP/signing.keychain-db file=$RUNNER_TEMP/signing.p12 lock=$(uuidgen)
          security create-keychain -p "$lock" "$keychain"
          security set-keychain-settings "$keychain"
          security unlock-keychain -p "$lock" "$keychain"
          security list-keychains -d user -s "$keychain"
          security default-keychain -s "$keychain"
          base64 --decode <<<"$CERTIFICATE" >"$file"
          security import "$file" -P "$PASSWORD" -k "$keychain" -T /usr/bin/codesign
          rm "$file"
          security set-key-partition-list -S apple-tool:,apple: -k "$lock" "$keychain" >/dev/null
          identity=$(security find-identity -v -p codesigning "$keychain" | awk 'NR == 1 { print $2 }')
          echo "DEG_SIGN_IDENTITY=$identity" >>"$GITHUB_ENV"
          if [ -n "$APPLE_ID" ]; then
            xcrun notarytool store-credentials deg-desk --apple-id "$APPLE_ID" \
              --team-id "$APPLE_TEAM_ID" --password "$APPLE_APP_PASSWORD"
            echo "DEG_NOTARY_PROFILE=deg-desk" >>"$GITHUB_ENV"
          fi
      - name: Build
        run: python packaging/build.py --homepage "$HOMEPAGE" ${{ matrix.flags }}
      - name: Test from the disk image
        run: |
          hdiutil attach -nobrowse -mountpoint "$RUNNER_TEMP/image" dist/*.dmg
          app="$RUNNER_TEMP/image/DEG Desk.app"
          codesign --verify --deep --strict "$app"
          "$app/Contents/MacOS/deg" models download
          "$app/Contents/MacOS/deg-desk" --self-test
      - uses: actions/upload-artifact@v7
        with:
          name: macos${{ matrix.flags }}
          path: dist/*
          compression-level: 0

  draft:
    if: github.ref_type == 'tag'
    needs: [linux, windows, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - name: Make room
        run: sudo rm -rf /usr/share/dotnet /usr/local/lib/android /opt/ghc
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum deg-desk* >SHA256SUMS
          # GitHub refuses a file of 2 GiB or more.
          find . -name 'deg-desk*' -not -name '*.part?' -size +2047M \
            -exec split --bytes=2000M --numeric-suffixes=1 --suffix-length=1 {} {}.part \; -delete
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes deg-desk* SHA256SUMS
