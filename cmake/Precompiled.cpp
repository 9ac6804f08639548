// Gives CMake a file to compile Precompiled.h for.
