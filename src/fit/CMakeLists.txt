isolens_add_layer(fit USES isolens_render)
