add_library(isolens_pipeline STATIC
  backend_choice.cpp
  benchmark.cpp
  image_pool.cpp
  kernel_inputs.cpp
  pipeline.cpp
  read_layers.cpp
  stage_inputs.cpp
  surface_cache.cpp)
target_link_libraries(isolens_pipeline PUBLIC isolens_core PRIVATE isolens_warnings)
