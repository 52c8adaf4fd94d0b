@echo off
rem Double-click to set fextask up and open its console. This fetches uv; scripts\desktop.py does the rest.
rem Paths stay in quotes and out of bracketed blocks, since they may hold spaces, brackets and ampersands.
setlocal EnableExtensions DisableDelayedExpansion
title fextask
set "HERE=%~dp0"
set "TOOLS=%SystemRoot%\System32"
set "TARGET=x86_64-pc-windows-msvc"
rem The error that Windows gives for a file that an Application Control policy refuses.
set "BLOCKED=4551"
set "RETRY=Put right the fault above and start this again. Set-up needs the internet and 2 GB of free disk. Behind a proxy, ask your administrator to set HTTPS_PROXY."

set "PROBLEM=This launcher needs the rest of fextask."
set "REMEDY=Right-click the download, choose Extract All, and start this from the extracted launchers folder."
if not exist "%HERE%support\pins.txt" goto fail
if not exist "%HERE%..\scripts\desktop.py" goto fail
for /f "usebackq eol=# tokens=1,2" %%A in ("%HERE%support\pins.txt") do set "PIN_%%A=%%B"

if not defined FEXTASK_APP set "FEXTASK_APP=%LOCALAPPDATA%\fextask-app"
for %%A in ("%FEXTASK_APP%\.") do set "APP=%%~fA"
set "INSTALLER=%APP%\uv-%PIN_uv%.exe"
set "UV_CACHE_DIR=%APP%\cache"
set "UV_PYTHON_INSTALL_DIR=%APP%\python"
set "UV_SYSTEM_CERTS=1"
if exist "%INSTALLER%" goto setup

set "PROBLEM=curl.exe or tar.exe is missing."
set "REMEDY=Update Windows 10 or 11, and start this again."
if not exist "%TOOLS%\curl.exe" goto fail
if not exist "%TOOLS%\tar.exe" goto fail

set "PROBLEM=Cannot write to the program's folder."
set "REMEDY=Free some disk space, or set FEXTASK_APP to a folder that you may write to."
if not exist "%APP%\download" mkdir "%APP%\download"
pushd "%APP%\download" || goto fail

echo Downloading the installer, uv %PIN_uv%.
if not defined FEXTASK_UV_URL set "FEXTASK_UV_URL=https://github.com/astral-sh/uv/releases/download/%PIN_uv%/uv-%TARGET%.zip"
set "PROBLEM=Could not download the installer."
set "REMEDY=%RETRY%"
"%TOOLS%\curl.exe" --fail --location --silent --show-error --ssl-revoke-best-effort --connect-timeout 30 --output uv.zip "%FEXTASK_UV_URL%" || goto fail

set "PROBLEM=The download does not have the expected checksum, so it was not used."
set "REMEDY=Start this again. If it happens again, tell your administrator."
if not defined PIN_x86_64-pc-windows-msvc goto fail
"%TOOLS%\certutil.exe" -hashfile uv.zip SHA256 >sum.txt || goto fail
"%TOOLS%\findstr.exe" /i /c:"%PIN_x86_64-pc-windows-msvc%" sum.txt >nul || goto fail

set "PROBLEM=Could not unpack the download."
set "REMEDY=Free some disk space and start this again."
"%TOOLS%\tar.exe" -xf uv.zip || goto fail
move /y uv.exe "%INSTALLER%" >nul || goto fail
popd
rmdir /s /q "%APP%\download"

:setup
if not defined FEXTASK_BASE_PYTHON set "UV_MANAGED_PYTHON=1"
if not defined FEXTASK_BASE_PYTHON set "FEXTASK_BASE_PYTHON=cpython-%PIN_python%-windows-x86_64-none"
set "PROBLEM=Set-up did not finish."
set "REMEDY=%RETRY%"
"%INSTALLER%" run --no-project --python "%FEXTASK_BASE_PYTHON%" python -E "%HERE%..\scripts\desktop.py" "%APP%"
if not "%errorlevel%"=="0" goto find_the_cause
"%APP%\env\Scripts\python.exe" -I "%HERE%support\launch.py" %*
if "%errorlevel%"=="%BLOCKED%" goto blocked
exit /b %errorlevel%

:find_the_cause
rem The set-up's words went to the screen, where they cannot be read back. So start each Python again, into a file.
if "%errorlevel%"=="%BLOCKED%" goto blocked
set "SAID=%APP%\python-check.txt"
"%INSTALLER%" run --offline --no-project --python "%FEXTASK_BASE_PYTHON%" python -E "%HERE%support\check_python.py" >"%SAID%" 2>&1
"%INSTALLER%" run --offline --no-project --python "%APP%\env\Scripts\python.exe" python -E "%HERE%support\check_python.py" >>"%SAID%" 2>&1
"%TOOLS%\find.exe" "error %BLOCKED%" "%SAID%" >nul
if not errorlevel 1 goto blocked
"%TOOLS%\find.exe" "Application Control" "%SAID%" >nul
if errorlevel 1 goto fail

:blocked
set "PROBLEM=Windows blocked a program that fextask needs, with error %BLOCKED%. Smart App Control does this, and so can an administrator's policy. Starting again will not help."
set "REMEDY=Ask whoever looks after this computer to allow fextask's folder, or to turn Smart App Control off under Windows Security, App and browser control. Turning it off may be for good, so first read 'If Windows blocks fextask' in docs\guide\install.md."

:fail
echo.
echo %PROBLEM%
echo %REMEDY%
pause
exit /b 1
