package cardslsp;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;

/** A hash of all that an object holds, which shows that a static list or map has been filled. */
final class Contents {
  /** The nearest objects come first, so a cache's entries are seen even if their parts are not. */
  private static final int MAX_OBJECTS = 20_000;

  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Deque<Object> due = new ArrayDeque<>();
  private long hash;

  private Contents() {}

  static long hashOf(Object root) {
    Contents contents = new Contents();
    try {
      contents.add(root);
      while (!contents.due.isEmpty()) {
        contents.lookInto(contents.due.poll());
      }
      return contents.hash;
    } catch (IllegalAccessException | RuntimeException | LinkageError changingMeanwhile) {
      // A hash that equals no other.
      return System.nanoTime();
    }
  }

  private void add(Object part) {
    if (isPlainValue(part)) {
      hash = 31 * hash + String.valueOf(part).hashCode();
      return;
    }
    hash = 31 * hash + System.identityHashCode(part);
    if (seen.size() < MAX_OBJECTS && seen.add(part)) {
      due.add(part);
    }
  }

  /** No method of the game is called, since that could change what it does. */
  private void lookInto(Object object) throws IllegalAccessException {
    Class<?> type = object.getClass();
    if (type.isArray()) {
      for (int index = 0; index < Math.min(Array.getLength(object), MAX_OBJECTS); index++) {
        add(Array.get(object, index));
      }
    } else if (!isOfJava(type)) {
      lookIntoFields(object);
    } else if (object instanceof Collection<?> items) {
      items.forEach(this::add);
    } else if (object instanceof Map<?, ?> map) {
      map.keySet().forEach(this::add);
      map.values().forEach(this::add);
    } else if (object instanceof AtomicReference<?> holder) {
      add(holder.get());
    } else if (object instanceof Optional<?> holder) {
      add(holder.orElse(null));
    }
  }

  private void lookIntoFields(Object object) throws IllegalAccessException {
    for (Class<?> type = object.getClass(); !isOfJava(type); type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
          add(field.get(object));
        }
      }
    }
  }

  private static boolean isPlainValue(Object part) {
    boolean isNumberOrText = part instanceof Number || part instanceof CharSequence;
    return part == null
        || part instanceof Boolean
        || part instanceof Character
        || part instanceof AtomicBoolean
        || (isNumberOrText && isOfJava(part.getClass()));
  }

  private static boolean isOfJava(Class<?> type) {
    return type.getModule().isNamed();
  }
}
