add_test(NAME "the installed files work"
  COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DSOURCE=${PROJECT_SOURCE_DIR} -DAPP=${ISOLENS_APP}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/install.cmake)
set_tests_properties("the installed files work" PROPERTIES LABELS packaging)

# The consumer is built as this project was.
get_filename_component(cuda_root "${CUDAToolkit_BIN_DIR}" DIRECTORY)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/consumer-settings.cmake @ONLY CONTENT [=[
set(CMAKE_CXX_COMPILER [[@CMAKE_CXX_COMPILER@]] CACHE FILEPATH "")
set(CMAKE_CXX_FLAGS [[@CMAKE_CXX_FLAGS@]] CACHE STRING "")
set(CMAKE_EXE_LINKER_FLAGS [[@CMAKE_EXE_LINKER_FLAGS@]] CACHE STRING "")
set(CMAKE_GENERATOR [[@CMAKE_GENERATOR@]] CACHE INTERNAL "")
set(CMAKE_MAKE_PROGRAM [[@CMAKE_MAKE_PROGRAM@]] CACHE FILEPATH "")
set(TBB_DIR [[@TBB_DIR@]] CACHE PATH "")
set(hwy_DIR [[@hwy_DIR@]] CACHE PATH "")
set(CUDAToolkit_ROOT [[@cuda_root@]] CACHE PATH "")
]=])

if(ISOLENS_APP)
  add_test(NAME "the baselines are unchanged"
    COMMAND isolens test ${PROJECT_SOURCE_DIR}/tests/baselines --output-dir ${PROJECT_BINARY_DIR}/failed-baselines)
  set_tests_properties("the baselines are unchanged" PROPERTIES LABELS baselines)
endif()
