# What a build for Windows needs, with mingw-w64.
enable_language(RC)

# An object file holds only 32,767 sections otherwise. GCC aligns the stack there to just 16 bytes, yet keeps AVX
# registers on it with instructions that need more (its bug 54412).
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wa,-mbig-obj,-muse-unaligned-vector-move>")

# Gives a program its arguments in UTF-8, and the 8 MB of stack that it has on Linux.
function(partita_windows_program target)
  target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/apps/utf8.rc)
  target_link_options(${target} PRIVATE LINKER:--stack,0x800000)
endfunction()
