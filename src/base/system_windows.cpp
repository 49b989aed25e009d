// What system.cpp is elsewhere. GCC's std::filesystem knows no links or network shares here, and only whole seconds.
#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <windows.h>

#include <cerrno>
#include <cstdlib>
#include <new>

#include "base/paths.h"
#include "base/programs.h"
#include "base/saves.h"
#include "base/system.h"

namespace partita {
namespace {

namespace fs = std::filesystem;

constexpr std::align_val_t kCacheLine{64};

/// From a call that takes a buffer and its size, and returns the length. Empty if that fails.
template <class Call>
std::wstring path_from(Call call) {
  constexpr DWORD kLongestPath = 32768;
  std::wstring text(kLongestPath, 0);
  const DWORD length = call(text.data(), kLongestPath);
  return text.substr(0, length < kLongestPath ? length : 0);
}

/// Empty if there is no such file.
std::wstring final_name(const fs::path& path) {
  HANDLE file = CreateFileW(path.c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                            OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  if (file == INVALID_HANDLE_VALUE) return {};
  const std::wstring name =
      path_from([&](wchar_t* text, DWORD size) { return GetFinalPathNameByHandleW(file, text, size, 0); });
  CloseHandle(file);
  if (name.starts_with(LR"(\\?\UNC\)")) return L'\\' + name.substr(7);
  return name.starts_with(LR"(\\?\)") ? name.substr(4) : name;
}

/// Windows hands a program one line, which that takes apart again. Backslashes are doubled only before a quote.
std::wstring as_one_word(const std::wstring& word) {
  std::wstring text = L"\"";
  const auto double_last_backslashes = [&] { text.append(text.size() - 1 - text.find_last_not_of(L'\\'), L'\\'); };
  for (const wchar_t letter : word) {
    if (letter == L'"') {
      double_last_backslashes();
      text += L'\\';
    }
    text += letter;
  }
  double_last_backslashes();
  return text + L'"';
}

}  // namespace

void* allocate_block(std::size_t size) { return ::operator new(size, kCacheLine); }
void free_block(void* block, std::size_t /*size*/) noexcept { ::operator delete(block, kCacheLine); }
void prefer_huge_pages(void* /*block*/, std::size_t /*size*/) noexcept {}

bool standard_error_is_terminal() { return _isatty(_fileno(stderr)) != 0; }
std::uint64_t process_id() { return GetCurrentProcessId(); }

void use_plain_streams() {
  for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  // The console outlives this program.
  static const UINT old_page = GetConsoleOutputCP();
  if (SetConsoleOutputCP(CP_UTF8) != 0) std::atexit([] { SetConsoleOutputCP(old_page); });
}

fs::path from_utf8(std::string_view text) {
  const int size = static_cast<int>(text.size());
  std::wstring wide(text.size(), 0);
  int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text.data(), size, wide.data(), size);
  if (length == 0) {
    // Our manifest makes CP_ACP mean UTF-8, so ask what it means to other programs.
    DWORD page = CP_ACP;
    GetLocaleInfoW(LOCALE_SYSTEM_DEFAULT, LOCALE_IDEFAULTANSICODEPAGE | LOCALE_RETURN_NUMBER,
                   reinterpret_cast<wchar_t*>(&page), sizeof page / sizeof(wchar_t));
    length = MultiByteToWideChar(page, 0, text.data(), size, wide.data(), size);
  }
  return wide.substr(0, static_cast<std::size_t>(length));
}

fs::path full_path(const fs::path& path) {
  const wchar_t* name = path.empty() ? L"." : path.c_str();
  return path_from([&](wchar_t* text, DWORD size) { return GetFullPathNameW(name, size, text, nullptr); });
}

fs::path real_path(const fs::path& path, std::error_code& error) {
  const fs::path whole = full_path(path);
  error = whole.empty() ? std::make_error_code(std::errc::invalid_argument) : std::error_code();
  if (const std::wstring name = final_name(whole); !name.empty()) return name;
  const fs::path folder = final_name(whole.parent_path());
  return folder.empty() ? whole : folder / whole.filename();
}

fs::file_time_type time_saved(const fs::path& path) {
  WIN32_FILE_ATTRIBUTE_DATA file{};
  if (GetFileAttributesExW(path.c_str(), GetFileExInfoStandard, &file) == 0) return fs::file_time_type::min();
  constexpr std::int64_t kTicksTo1970 = 116'444'736'000'000'000;
  const std::int64_t ticks =
      std::int64_t{file.ftLastWriteTime.dwHighDateTime} << 32 | file.ftLastWriteTime.dwLowDateTime;
  using Ticks = std::chrono::duration<std::int64_t, std::ratio<1, 10'000'000>>;
  return std::chrono::file_clock::from_sys(std::chrono::sys_time<Ticks>(Ticks(ticks - kTicksTo1970)));
}

fs::path program_folder() {
  std::error_code ignored;
  const fs::path program = path_from([](wchar_t* text, DWORD size) { return GetModuleFileNameW(nullptr, text, size); });
  return real_path(program, ignored).parent_path();
}

std::error_code become_program(const fs::path& program, std::vector<std::string> arguments) {
  std::wstring line = as_one_word(program.native());
  for (const std::string& argument : arguments) line += L' ' + as_one_word(from_utf8(argument).native());
  const std::intptr_t status = _wspawnlp(_P_WAIT, program.c_str(), line.c_str(), nullptr);
  if (status != -1) std::exit(static_cast<int>(status));
  return {errno, std::generic_category()};
}

bool open_in_browser(const std::string& address) {
  // Anything lower is an error's number.
  constexpr std::intptr_t kLeastSuccess = 33;
  HINSTANCE result = ShellExecuteW(nullptr, L"open", from_utf8(address).c_str(), nullptr, nullptr, SW_SHOWNORMAL);
  return reinterpret_cast<std::intptr_t>(result) >= kLeastSuccess;
}

}  // namespace partita
