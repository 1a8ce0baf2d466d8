# These start the real program on an Xvfb of their own, and send it input through the XTEST extension.
find_package(X11 QUIET)
if(LINUX AND TARGET X11::Xtst)
  isolens_add_tests(window_tests
    SOURCES *.cpp
    LIBRARIES isolens_gui X11::X11 X11::Xtst)
  target_compile_definitions(window_tests PRIVATE ISOLENS_PROGRAM="$<TARGET_FILE:isolens>")
  add_dependencies(window_tests isolens)
  # The names and macros of X11 would clash with those of the other files.
  set_source_files_properties(virtual_display.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
else()
  isolens_add_tests(window_tests SOURCES ../support/no_window_test.cpp)
endif()
