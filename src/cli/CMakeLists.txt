isolens_add_layer(cli COLD USES isolens_gui EXCLUDE "/main\\.cpp$"
  LIBRARIES CLI11::CLI11 nlohmann_json::nlohmann_json TBB::tbb)

isolens_add_program(isolens main.cpp)
target_link_libraries(isolens PRIVATE isolens_cli isolens_warnings)
isolens_use_precompiled(isolens isolens_cold_headers)
