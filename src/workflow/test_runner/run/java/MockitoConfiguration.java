package org.mockito.configuration;

/**
 * For experiments. Mockito's cache goes by a class's name, so it would make objects of an earlier
 * run's class.
 */
public class MockitoConfiguration extends DefaultMockitoConfiguration {
  public MockitoConfiguration() {}

  @Override
  public boolean enableClassCache() {
    return false;
  }
}
