/* `hold_open FILE` keeps a file open until it is killed, and lets nobody else use it, as a virus scanner may. */
#include <stdio.h>
#include <windows.h>

int wmain(int count, wchar_t **arguments) {
    if (count != 2 || CreateFileW(arguments[1], GENERIC_READ, 0, NULL, OPEN_EXISTING, 0, NULL) == INVALID_HANDLE_VALUE) {
        return 1;
    }
    puts("open");
    fflush(stdout);
    Sleep(INFINITE);
    return 0;
}
