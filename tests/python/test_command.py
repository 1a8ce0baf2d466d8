from support import ROOT, command, python

import isolens


def test_the_command_passes_the_baselines_and_gives_its_exit_codes():
    python("-m", "isolens", "test", ROOT / "tests/baselines")
    assert python("-m", "isolens", "info", "missing.nii", check=False).returncode == 3
    assert isolens.__version__ in python("-m", "isolens", "--version").stdout


def test_the_command_finds_its_helper_program():
    assert command("info", ROOT / "tests/io/files/plain/gzip.h5")["format"] == "HDF5"


def test_the_command_does_not_wait_for_numpy():
    assert python("-c", "import sys, isolens.__main__; print('numpy' in sys.modules)").stdout == "False\n"
