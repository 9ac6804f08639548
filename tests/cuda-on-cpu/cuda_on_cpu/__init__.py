"""The build driver of the CUDA emulator."""
