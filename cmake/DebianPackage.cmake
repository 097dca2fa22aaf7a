# Run by CPack, on the system that the package is for.

# Only a launch under MPI loads the module that needs it, so its library is no dependency.
execute_process(COMMAND dpkg-query -W -f "-x\${Package};" libopenmpi* OUTPUT_VARIABLE without_mpi ERROR_QUIET)
set(SHLIBDEPS_EXECUTABLE dpkg-shlibdeps ${without_mpi})

execute_process(COMMAND dpkg-query -W qt6-svg-plugins RESULT_VARIABLE lacks_svg_plugins OUTPUT_QUIET ERROR_QUIET)
if(NOT lacks_svg_plugins)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", qt6-svg-plugins")
endif()
