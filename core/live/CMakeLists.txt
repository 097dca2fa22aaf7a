devs_add_folder_library(live PUBLIC devs_session)
target_include_directories(devs_live PUBLIC .)

# The same for other people's programs, which see only devs/live_run.h and the kernel's headers.
add_library(devs_studio_library SHARED $<TARGET_OBJECTS:devs_live>)
target_sources(devs_studio_library PUBLIC FILE_SET HEADERS FILES devs/live_run.h)
target_link_libraries(devs_studio_library PUBLIC devs::kernel PRIVATE devs_session)
set_target_properties(devs_studio_library PROPERTIES OUTPUT_NAME devs_studio EXPORT_NAME studio SOVERSION 5)
install(TARGETS devs_studio_library EXPORT DevsStudio LIBRARY DESTINATION lib FILE_SET HEADERS)
