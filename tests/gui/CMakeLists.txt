isolens_add_tests(gui_tests
  SOURCES *.cpp
  LIBRARIES isolens_gui)

# These start the real program on an Xvfb of their own, and send it input through the XTEST extension.
find_package(X11 QUIET)
if(LINUX AND TARGET X11::Xtst)
  isolens_add_tests(window_tests
    SOURCES window/*.cpp
    LIBRARIES isolens_io isolens_pipeline X11::X11 X11::Xtst)
  target_compile_definitions(window_tests PRIVATE ISOLENS_PROGRAM="$<TARGET_FILE:isolens>")
  add_dependencies(window_tests isolens)
else()
  isolens_add_tests(window_tests SOURCES no_window/unavailable_test.cpp)
endif()
