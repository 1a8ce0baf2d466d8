# Each folder is a layer, and uses only those before it. tests/scripts/layering.cmake checks that.
include(layers.cmake)
foreach(layer IN ITEMS base volume mesh scene io render fit export app gui cli)
  add_subdirectory(${layer})
endforeach()
if(ISOLENS_PYTHON)
  add_subdirectory(python)
endif()
