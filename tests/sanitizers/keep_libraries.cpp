// Linked into the program when it is built with a sanitizer. Mesa keeps a few allocations in its globals, and
// once GLFW has unloaded it, LeakSanitizer would find nothing that points to them.
extern "C" int dlclose(void* /*library*/) { return 0; }
