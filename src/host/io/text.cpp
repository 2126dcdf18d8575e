#include "host/io/text.h"

#include <iconv.h>

#include <cstddef>
#include <memory>
#include <string>

#include "host/base/errors.h"

namespace spindrift {

std::string without_utf16(std::string source) {
  if (!source.starts_with("\xFF\xFE") && !source.starts_with("\xFE\xFF")) return source;
  const iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (converter == reinterpret_cast<iconv_t>(-1))  // NOLINT(performance-no-int-to-ptr): as POSIX defines it
    throw InputError("this system can't read UTF-16; save as UTF-8");
  const std::unique_ptr<void, int (*)(iconv_t)> owner(converter, iconv_close);
  std::string text(source.size() / 2 * 3, '\0');
  char* in = source.data();
  char* out = text.data();
  std::size_t unread = source.size();
  std::size_t room = text.size();
  iconv(converter, &in, &unread, &out, &room);
  if (unread > 0) throw InputError("the UTF-16 text is damaged or cut off");
  text.resize(text.size() - room);
  return text;
}

}  // namespace spindrift
