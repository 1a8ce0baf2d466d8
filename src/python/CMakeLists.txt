# The Python package. A build leaves it in BUILD/python, ready for PYTHONPATH, and the component "wheel" installs it.
find_package(Python 3.12 REQUIRED GLOBAL COMPONENTS Interpreter Development.Module Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/isolens)
isolens_find_sources(sources bindings/*.cpp)
nanobind_add_module(isolens_python STABLE_ABI NB_STATIC NB_SUPPRESS_WARNINGS NB_DOMAIN isolens NOMINSIZE NOSTRIP ${sources})
set_target_properties(isolens_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
target_link_libraries(isolens_python PRIVATE isolens_cli isolens_warnings isolens_common_options
  nlohmann_json::nlohmann_json TBB::tbb)
target_compile_options(isolens_python PRIVATE $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang>>:-O1>)
isolens_compile_by_folder(isolens_python ${sources})
# Only the entry point is exported, so that no other module in the process takes our copy of anything, or we theirs.
file(CONFIGURE OUTPUT exports.map CONTENT "{ global: PyInit__native; local: *; };\n")
target_link_options(isolens_python PRIVATE LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map)

# With links, a change to a Python file needs no build.
file(MAKE_DIRECTORY ${package})
file(GLOB entries RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/isolens isolens/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS isolens)
foreach(entry IN LISTS entries)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/isolens/${entry} ${package}/${entry} SYMBOLIC)
endforeach()
file(CREATE_LINK ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/isolens-read-hdf5 ${package}/isolens-read-hdf5 SYMBOLIC)

if(SKBUILD)
  install(TARGETS isolens_python isolens-read-hdf5 DESTINATION isolens COMPONENT wheel)
  set_target_properties(isolens_python isolens-read-hdf5 PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(CODE "execute_process(COMMAND [[${PROJECT_SOURCE_DIR}/scripts/lib/bundle-wheel]] \"\${CMAKE_INSTALL_PREFIX}/isolens\"
    COMMAND_ERROR_IS_FATAL ANY)" COMPONENT wheel)
endif()

add_executable(isolens-time-calls EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/scripts/torch_benchmark/calls.cpp)
target_link_libraries(isolens-time-calls PRIVATE isolens::kernels isolens_warnings)
