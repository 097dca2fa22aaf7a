# Optional: -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON leaves it out.
set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "Use the C interface of MPI alone")
find_package(MPI COMPONENTS CXX)

if(MPI_FOUND)
  add_library(devs_mpi MODULE mpi_ranks.cpp)
  target_include_directories(devs_mpi PRIVATE ..)
  target_link_libraries(devs_mpi PRIVATE MPI::MPI_CXX)
  set_target_properties(devs_mpi PROPERTIES
    OUTPUT_NAME mpi
    PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/devs-studio)
  add_dependencies(devs devs_mpi)
  install(TARGETS devs_mpi LIBRARY DESTINATION lib/devs-studio)
endif()
