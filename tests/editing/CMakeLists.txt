if(DEVS_BUILD_GUI)
  devs_add_tests(devs_editing devs_document devs_support)
endif()
