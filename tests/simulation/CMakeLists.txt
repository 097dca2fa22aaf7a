if(DEVS_BUILD_GUI)
  devs_add_tests(devs_simulation devs_support)
endif()
