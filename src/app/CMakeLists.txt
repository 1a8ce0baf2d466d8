isolens_add_layer(app COLD USES isolens_export isolens_fit)
