"""Compiles the host and device side of each source and links them with the runtime."""

import subprocess
import sys
import tempfile
from pathlib import Path

from .binding import bind_externals, mark_maths_pure
from .counting import instrument
from .options import Options, parse
from .retargeting import host_visible_symbols, retarget
from .runtime import compiled_runtime, device_functions
from .symbols import symbol_table
from .tools import CLANG, BuildError, find_toolkit, run

_ARCHITECTURE = "sm_90"
_NO_PASSES = ("-Xclang", "-disable-llvm-passes")
_IR_FROM_STDIN = ("-w", "-x", "ir", "-")
_IR_TO_STDOUT = ("-S", "-emit-llvm", "-o", "-")


def main(arguments: list[str]) -> int:
    """Runs a command line and returns its exit status."""
    try:
        options = parse(arguments)
        with tempfile.TemporaryDirectory() as scratch:
            _Build(options, Path(scratch)).make()
    except BuildError as error:
        print(f"cuda-on-cpu: error: {error}", file=sys.stderr)
        return 1
    except subprocess.CalledProcessError as error:
        return error.returncode
    return 0


class _Build:
    def __init__(self, options: Options, scratch: Path) -> None:
        self.options = options
        self.scratch = scratch
        self.toolkit = find_toolkit()
        self.runtime = compiled_runtime(self.toolkit)
        self.flags = ["-O2", "-ffp-contract=off", *options.flags, "-Qunused-arguments"]

    def make(self) -> None:
        objects = []
        for index, source in enumerate(self.options.sources):
            module = f"unit{index}."
            if source.endswith(".cu"):
                objects.append(self._compile_device_side(source, module))
                objects.append(self._compile_host_side(source, module))
            else:
                objects.append(self._compile_plain(source, module))
        # The runtime prints its counts if CocCounting is defined, at whichever address.
        report = ["-Wl,--defsym=CocCounting=CocDynamicShared"] if self.options.counting else []
        run(CLANG, *objects, self.runtime, *self.flags, *report, "-o", self.options.output)

    def _compile_plain(self, source: str, module: str) -> Path:
        output = self.scratch / f"{module}o"
        language = "c" if source.endswith(".c") else "c++"
        headers = self.toolkit / "include"
        run(CLANG, "-x", language, *self.flags, "-isystem", headers, "-c", source, "-o", output)
        return output

    def _compile_host_side(self, source: str, module: str) -> Path:
        # The "GPU binary" that the host side registers is only the name of the module.
        binary = self.scratch / f"{module}name"
        binary.write_text(f"{module}\0")
        embed = ["-Xclang", "-fcuda-include-gpubinary", "-Xclang", str(binary)]
        output = self.scratch / f"{module}host.o"
        run(*self._cuda_command(), "--cuda-host-only", *embed, "-c", source, "-o", output)
        return output

    def _compile_device_side(self, source: str, module: str) -> Path:
        nvptx = self._optimised_device_ir(source)
        ir = retarget(bind_externals(nvptx, source, device_functions(self.runtime)))
        if self.options.counting:
            ir = instrument(ir)
        ir += "\n".join(symbol_table(module, host_visible_symbols(nvptx))) + "\n"
        fma = ["-mfma"] if self.options.fusing else []
        output = self.scratch / f"{module}device.o"
        run(CLANG, "-O1", *fma, *_NO_PASSES, "-c", "-o", output, *_IR_FROM_STDIN, stdin=ir)
        return output

    def _optimised_device_ir(self, source: str) -> str:
        contract = ["-ffp-contract=fast"] if self.options.fusing else []
        # Without libdevice, Clang does not take these two versions from the toolkit.
        versions = ["--cuda-feature=+ptx80", "-Xclang", "-target-sdk-version=12.0"]
        device = ["--cuda-device-only", "-nocudalib", *versions, *contract]
        ir = run(*self._cuda_command(), *device, *_NO_PASSES, *_IR_TO_STDOUT, source)
        target = ["--target=nvptx64-nvidia-cuda", f"-march={_ARCHITECTURE}"]
        return run(
            CLANG, *target, "-O2", *_IR_TO_STDOUT, *_IR_FROM_STDIN, stdin=mark_maths_pure(ir)
        )

    def _cuda_command(self) -> list[str]:
        return [
            CLANG,
            "-xcuda",
            f"--cuda-path={self.toolkit}",
            f"--cuda-gpu-arch={_ARCHITECTURE}",
            f"-isystem{self.toolkit}/include/cccl",
            "-Wno-unknown-cuda-version",
            *self.flags,
        ]
