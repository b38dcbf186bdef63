# Cross-compiles with Debian's g++, on the libraries that build.sh unpacks, and runs under qemu-user.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

cmake_path(SET unpacked NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../build/arm-libraries")
set(libraries "${unpacked}/usr/lib/aarch64-linux-gnu")
set(CMAKE_FIND_ROOT_PATH "${unpacked}")
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind LIBRARY INCLUDE PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES "${unpacked}/usr/include"
    "${unpacked}/usr/include/aarch64-linux-gnu")
set(CMAKE_CXX_FLAGS_INIT -Wno-psabi)
set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wl,-rpath-link,${libraries}")

# A plain Neoverse core: emulating pointer authentication would take most of the time.
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -cpu neoverse-n1 -L /usr/aarch64-linux-gnu
    -E "LD_LIBRARY_PATH=${libraries}")
