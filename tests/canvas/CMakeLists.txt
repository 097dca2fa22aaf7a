if(DEVS_BUILD_GUI)
  devs_add_tests(devs_canvas devs_support)
endif()
