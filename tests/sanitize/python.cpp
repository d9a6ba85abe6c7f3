// Python, linked with a sanitizer. Preloading one instead would force it on every child process.

extern "C" int Py_BytesMain(int count, char** arguments);

/// Python frees little at exit, which would drown any leak of ours.
extern "C" const char* __asan_default_options() { return "detect_leaks=0"; }

int main(int count, char** arguments) { return Py_BytesMain(count, arguments); }
