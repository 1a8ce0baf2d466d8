isolens_add_layer(export COLD USES isolens_io isolens_render LIBRARIES nlohmann_json::nlohmann_json)
