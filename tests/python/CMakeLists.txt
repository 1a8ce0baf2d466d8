# Each file is a test. One in which everything was skipped exits with 77, by conftest.py.
function(isolens_add_pytest name)
  add_test(NAME "python: ${name}" WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND ${Python_EXECUTABLE} -B -m pytest -q -ra -p no:cacheprovider ${ARGN})
  set_tests_properties("python: ${name}" PROPERTIES LABELS python SKIP_RETURN_CODE 77
    ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endfunction()

get_property(Python_EXECUTABLE TARGET Python::Interpreter PROPERTY IMPORTED_LOCATION)
isolens_find_sources(files test_*.py)
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  isolens_add_pytest(${name} ${file} -m "not gpu")
endforeach()
isolens_add_pytest("on a GPU" -m gpu)
