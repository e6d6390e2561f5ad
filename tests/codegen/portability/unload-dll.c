/* Each thread has per-thread state in a DLL, and exits after the DLL has been unloaded. Nothing may stay allocated. */
#include <windows.h>

static DWORD WINAPI call_and_unload(void *unused) {
  HMODULE library = LoadLibraryA("module.dll");
  double (*measure_depth)(double) = (double (*)(double))GetProcAddress(library, "measureDepth");
  double (*allocate_buffers)(double) = (double (*)(double))GetProcAddress(library, "allocateBuffers");
  return measure_depth(2000) == 2000 && allocate_buffers(1000) == 1000 && FreeLibrary(library) ? 0 : 1;
}

static SIZE_T measure_committed_bytes(void) {
  MEMORY_BASIC_INFORMATION region;
  SIZE_T bytes = 0;
  for (char *address = NULL; VirtualQuery(address, &region, sizeof region); address += region.RegionSize) {
    if (region.State == MEM_COMMIT) bytes += region.RegionSize;
  }
  return bytes;
}

int main(void) {
  SIZE_T initial_bytes = 0;
  for (int i = 0; i < 5; i++) {
    DWORD status = 1;
    HANDLE thread = CreateThread(NULL, 0, call_and_unload, NULL, 0, NULL);
    WaitForSingleObject(thread, INFINITE);
    if (!GetExitCodeThread(thread, &status) || status) return 1;
    if (i == 0) initial_bytes = measure_committed_bytes();
  }
  return measure_committed_bytes() > initial_bytes + (8 << 20) ? 2 : 0;
}
