# Dependencies point one way: cli -> gui -> export -> pipeline, io -> core -> kernels.
add_subdirectory(core)
add_subdirectory(io)
add_subdirectory(io/scene)
add_subdirectory(pipeline)
add_subdirectory(export)
add_subdirectory(gui)
add_subdirectory(cli)
