find_package(Python3 REQUIRED)

foreach(folder wrong_answers input_files structure)
  add_test(NAME ${folder}_cases
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check.py $<TARGET_FILE:devs> ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
endforeach()
