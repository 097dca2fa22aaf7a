add_executable(devs-studio main.cpp)
target_link_libraries(devs-studio PRIVATE devs_canvas devs_window)
add_dependencies(devs-studio devs_plugins)

set(desktop ${PROJECT_SOURCE_DIR}/resources/desktop)
install(TARGETS devs-studio)
install(FILES ${desktop}/devs-studio.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES ${desktop}/devs-studio.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES ${desktop}/devs-studio.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
