// Linked into what opens a window, when it is built with a sanitizer. Mesa keeps a few allocations in its
// globals, and once GLFW has unloaded it, LeakSanitizer would find nothing that points to them.
extern "C" [[gnu::visibility("default")]] int dlclose(void* /*library*/) { return 0; }
