# Installs a build's library, and builds a release's program against that alone.
# usage: cmake -DBUILD=folder -DSOURCE=folder -DPROGRAM=file -P build_library_user.cmake
cmake_minimum_required(VERSION 3.25)

function(run)
  execute_process(COMMAND ${CMAKE_COMMAND} ${ARGN} OUTPUT_VARIABLE log ERROR_VARIABLE log RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(NOTICE "${log}")
    message(FATAL_ERROR "this failed: cmake ${ARGN}")
  endif()
endfunction()

set(scratch ${PROGRAM}.build)
file(REMOVE_RECURSE ${scratch} ${PROGRAM})
run(--install ${BUILD} --component library --prefix ${scratch}/prefix)
run(-C ${BUILD}/consumer-settings.cmake -S ${SOURCE} -B ${scratch}/user -DCMAKE_PREFIX_PATH=${scratch}/prefix)
run(--build ${scratch}/user)
file(RENAME ${scratch}/user/library_user ${PROGRAM})
file(REMOVE_RECURSE ${scratch})
