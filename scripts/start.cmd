@echo off
rem Set up if needed, then run the demo, or fextask with the arguments given.
setlocal
set "FEXTASK_PYTHON=py"
py -c "pass" >nul 2>&1 || set "FEXTASK_PYTHON=python"
%FEXTASK_PYTHON% -c "pass" >nul 2>&1 || (echo Python was not found. Install Python 3.11 and run this again. 1>&2 & exit /b 1)
%FEXTASK_PYTHON% "%~dp0bootstrap.py" start %*
