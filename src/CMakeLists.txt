# Dependencies point one way: cli -> gui -> pipeline, io -> core -> kernels.
add_subdirectory(core)
add_subdirectory(io)
add_subdirectory(io/scene)
add_subdirectory(pipeline)
add_subdirectory(gui)
add_subdirectory(cli)
