isolens_add_layer(render USES isolens_scene)
