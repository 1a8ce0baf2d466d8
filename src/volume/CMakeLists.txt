isolens_add_layer(volume USES isolens_base)
