//! Music and effects written as text.
