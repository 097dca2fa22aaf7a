if(DEVS_BUILD_GUI)
  devs_add_tests(devs_plots devs_window_fixture)
  add_dependencies(experiment_panel_test devs)
endif()
