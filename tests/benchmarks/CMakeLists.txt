# Makes <name>/<name>_benchmark.cpp a program that bench.py finds.
function(devs_add_benchmark name)
  add_executable(${name}_benchmark ${name}/${name}_benchmark.cpp)
  target_link_libraries(${name}_benchmark PRIVATE ${ARGN})
  target_compile_options(${name}_benchmark PRIVATE -O1)
  add_dependencies(${name}_benchmark devs)
  set_target_properties(${name}_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
endfunction()

devs_add_benchmark(experiment devs_support)

devs_needs_window()
devs_add_benchmark(canvas devs_canvas)
devs_add_benchmark(editing devs_document devs_editing)
devs_add_benchmark(plots devs_plots)
devs_add_benchmark(run devs_window_fixture)
devs_add_benchmark(startup devs_window_fixture)
