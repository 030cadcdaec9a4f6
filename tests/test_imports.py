import subprocess
import sys


def test_the_libraries_for_backbones_wait_until_one_is_used():
    probe = (
        "import sys, deg.cli.main, deg.engine.engine, deg.registry.checkpoints;"
        "print(*{'gguf', 'peft'} & {*sys.modules}, end='')"
    )
    assert subprocess.check_output([sys.executable, "-c", probe], text=True) == ""
