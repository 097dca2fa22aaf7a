if(DEVS_BUILD_GUI)
  devs_add_tests(devs_scripting devs_window_fixture)
endif()
