isolens_add_layer(scene USES isolens_mesh COLD_FILES "fields/" "figure/" "time/")
