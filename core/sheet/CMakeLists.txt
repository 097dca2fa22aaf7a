find_library(DEVS_LIBCSV csv REQUIRED)

devs_add_folder_library(sheet PUBLIC devs::kernel PRIVATE Qt6::Core ${DEVS_LIBCSV})
