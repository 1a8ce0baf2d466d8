add_test(NAME "includes point one way"
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/layering.cmake)
set_tests_properties("includes point one way" PROPERTIES LABELS scripts)

# ./run sets up only this platform.
if(CMAKE_HOST_LINUX AND CMAKE_HOST_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS run_test.sh)
  file(STRINGS run_test.sh functions REGEX "^test_[a-z_]+\\(\\)")
  foreach(function IN LISTS functions)
    string(REGEX REPLACE "^test_([a-z_]+).*" "\\1" name "${function}")
    string(REPLACE "_" " " title "run script: ${name}")
    add_test(NAME "${title}" COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/run_test.sh ${name})
    set_tests_properties("${title}" PROPERTIES LABELS scripts SKIP_RETURN_CODE 77)
  endforeach()
endif()
