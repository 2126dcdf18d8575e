// Recording where each block was allocated would double the time that PTX takes to decode. An allocation that is too
// large fails as it would without the sanitizer.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" const char* __asan_default_options() { return "malloc_context_size=0:allocator_may_return_null=1"; }
